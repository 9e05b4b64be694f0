<?xml version="1.0"?>
<FlowModelInfo>
  <NumData>8</NumData>
  <DataType>FLOAT</DataType>
  <NumInput>1</NumInput>
  <NumOutput>1</NumOutput>
  <ShaderProgram><![CDATA[void main()
{ gl_FragColor = vec4(1); }]]></ShaderProgram>
  <FunctionName>main</FunctionName>
  <LangType>SHADERLANG_GLSL</LangType>
  <RuntimeType>RUNTIME_OPENGL</RuntimeType>
  <ShaderVersion>1.2</ShaderVersion>
  <Program>
    <ShaderProgram><![CDATA[
__kernel void f(__global float* x, __global float* k, __global float* y) {
  int i = get_global_id(0); // é & "	
  y[i] = i < 4 ? x[i] * k[i] : k[4];
}
]]></ShaderProgram>
    <FunctionName>f</FunctionName>
    <LangType>SHADERLANG_OPENCL1.0</LangType>
    <RuntimeType>RUNTIME_OPENCL</RuntimeType>
    <ShaderVersion>0</ShaderVersion>
  </Program>
  <NumConstant>2</NumConstant>
  <ConstNames>k,tenth</ConstNames>
  <ConstTypes>FLOAT4,FLOAT</ConstTypes>
  <ConstValues>0.5,2,-3,4,0.1</ConstValues>
  <Dimension>1</Dimension>
  <Threads>8,1,1</Threads>
  <Blocks>4,1,1</Blocks>
</FlowModelInfo>
